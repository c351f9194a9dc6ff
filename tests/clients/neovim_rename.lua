-- Asks for the callers of a function and renames it, as the user's own keys would. Prints what the editor then has.

local given = vim.json.decode(arg[1])
dofile(given.setup)
vim.lsp.config("symbroker", { cmd = { given.program, "lsp", "--backend", "syntax" } })
vim.cmd("filetype on | edit a.ts")
assert(vim.wait(30000, function() return vim.lsp.get_clients({ name = "symbroker", bufnr = 0 })[1] end))
local home = vim.api.nvim_get_current_buf()
vim.api.nvim_buf_set_lines(home, 0, 0, true, { "/* 🦊 */ function unsaved() { brew(); }" })
vim.api.nvim_win_set_cursor(0, { 1, #"/* 🦊 */ function unsaved() { b" })

vim.lsp.buf.incoming_calls()
assert(vim.wait(30000, function() return #vim.fn.getqflist() > 0 end))
local callers = vim.tbl_map(function(item) return item.text end, vim.fn.getqflist())
vim.cmd("cclose")

vim.lsp.buf.rename("boil")
local function lines(buffer) return vim.api.nvim_buf_get_lines(buffer, 0, -1, true) end
assert(vim.wait(30000, function() return lines(home)[1]:find("boil") end))
io.stdout:write(vim.json.encode({ callers = callers, a = lines(home), b = lines(vim.fn.bufnr("b.ts")) }))
