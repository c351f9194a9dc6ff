-- Edits a.ts without saving it, and prints what the editor and an agent then see.

local given = vim.json.decode(arg[1])
dofile(given.setup)
vim.lsp.config("symbroker", { cmd = { given.program, "lsp", "--http", given.address } })
vim.cmd("filetype on | edit a.ts")

local client
assert(vim.wait(30000, function()
  client = vim.lsp.get_clients({ name = "symbroker", bufnr = 0 })[1]
  return client
end))
assert(vim.bo.fileformat == "dos")
vim.api.nvim_buf_set_lines(0, 1, 1, true, { "/* 🦊 */ function saved(): void {", "  /* 🦊 */ unsaved(); }" })
local name = #"/* 🦊 */ function "
vim.api.nvim_buf_set_text(0, 1, name, 1, name, { "un" })
vim.api.nvim_buf_set_text(0, 0, #"export function saved(", 0, #"export function saved(", { "é: 1" })
vim.api.nvim_win_set_cursor(0, { 3, #"  /* 🦊 */ u" })

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local response = assert(client:request_sync("textDocument/" .. method, params, 100000, vim.api.nvim_get_current_buf()))
  return assert(response.result, vim.inspect(response))
end

local definition = vim.lsp.util.locations_to_items(ask("definition"), client.offset_encoding)[1]
io.stdout:write(vim.json.encode({
  symbols = vim.tbl_map(function(symbol) return symbol.name end, ask("documentSymbol")),
  underDefinition = definition.text:sub(definition.col, definition.end_col - 1),
  lenses = vim.tbl_map(function(lens) return lens.range.start.line .. " " .. lens.command.title end, ask("codeLens")),
  agent = vim.json.decode(vim.system(given.agent):wait().stdout),
}))
