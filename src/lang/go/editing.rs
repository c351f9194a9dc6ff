//! What an edit must keep to in Go.

use crate::lang::editing::{EditRules, NameReach};
use crate::model::{Span, Token, TokenKind, outermost};

pub const RULES: EditRules = EditRules {
    keywords: "_ break case chan const continue default defer else fallthrough for func go goto if import interface \
        map package range return select struct switch type var",
    required_members: "
        .: init main
        ast.Node: Pos/0 End/0
        ast.Visitor: Visit/1
        context.Context: Deadline/0 Done/0 Err/0 Value/1
        driver.Valuer: Value/0 Scan/1
        encoding.BinaryMarshaler: MarshalBinary/0
        encoding.BinaryUnmarshaler: UnmarshalBinary/1
        encoding.TextMarshaler: MarshalText/0
        encoding.TextUnmarshaler: UnmarshalText/1
        error: Error/0
        errors.As: Error/0 As/1
        errors.Is: Error/0 Is/1
        errors.Unwrap: Error/0 Unwrap/0
        flag.Getter: String/0 Set/1 Get/0
        flag.Value: String/0 Set/1
        flag.Value: String/0 Set/1 IsBoolFlag/0
        fmt.Formatter: Format/2
        fmt.GoStringer: GoString/0
        fmt.Stringer: String/0
        fs.FS: Open/1
        fs.File: Stat/0 Read/1 Close/0
        fs.FileInfo: Name/0 Size/0 Mode/0 ModTime/0 IsDir/0 Sys/0
        gob.GobDecoder: GobDecode/1
        gob.GobEncoder: GobEncode/0
        hash.Hash: Write/1 Sum/1 Reset/0 Size/0 BlockSize/0
        heap.Interface: Len/0 Less/2 Swap/2 Push/1 Pop/0
        http.Handler: ServeHTTP/2
        http.ResponseWriter: Header/0 Write/1 WriteHeader/1
        http.RoundTripper: RoundTrip/1
        io.ByteReader: ReadByte/0
        io.ByteWriter: WriteByte/1
        io.Closer: Close/0
        io.Reader: Read/1
        io.ReaderAt: ReadAt/2
        io.ReaderFrom: ReadFrom/1
        io.Seeker: Seek/2
        io.Writer: Write/1
        io.WriterAt: WriteAt/2
        io.WriterTo: WriteTo/1
        json.Marshaler: MarshalJSON/0
        json.Unmarshaler: UnmarshalJSON/1
        net.Addr: Network/0 String/0
        net.Conn: LocalAddr/0 RemoteAddr/0 SetDeadline/1 SetReadDeadline/1 SetWriteDeadline/1
        net.Error: Error/0 Timeout/0 Temporary/0
        net.Listener: Accept/0 Close/0 Addr/0
        slog.Handler: Enabled/2 Handle/2 WithAttrs/1 WithGroup/1
        sort.Interface: Len/0 Less/2 Swap/2
        sql.Scanner: Scan/1
        sync.Locker: Lock/0 Unlock/0
        types.Importer: Import/1
        types.Type: Underlying/0 String/0",
    reach_of: |name, _| if name.starts_with(char::is_uppercase) { NameReach::Anywhere } else { NameReach::Package },
    attached_lines: &["//go:", "//export", "//nolint", "//lint:"],
    faults: stray_statements,
    is_public: |exposure| exposure.declaration.name().starts_with(char::is_uppercase),
    ..EditRules::PLAIN
};

/// The grammar takes statements outside functions, and a brace on the line after its header.
fn stray_statements(source: &str, tokens: &[Token]) -> Vec<Span> {
    const OPENERS: [&str; 6] = ["package", "import", "func", "type", "var", "const"];
    let is_stray = |&[last, next]: &[Token; 2]| {
        let may_end = matches!(last.kind, TokenKind::Word | TokenKind::Literal) || ")]}".contains(last.span.of(source));
        let starts_line = Span::new(last.span.end(), next.span.start()).of(source).contains('\n');
        (may_end && starts_line && !")]}".contains(next.span.of(source)) && !OPENERS.contains(&next.span.of(source)))
            .then_some(next.span)
    };
    outermost(source, tokens).array_windows().filter_map(is_stray).collect()
}
