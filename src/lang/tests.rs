//! Each snapshot draws an outline on its source: `^` under the name, `=` under the body, `-` under the rest of the span.
//! The descriptors beside them are users' saved keys. They must never change.

use std::fmt::Write;

use crate::model::{Span, Text};
use crate::syntax::outline;

fn drawn((name, path): (&str, &str), source: &str) -> String {
    let text = Text::new(source.trim_start_matches('\n'));
    let outline =
        outline(&text, super::LANGUAGES.iter().find(|one| one.name == name).unwrap().grammar.unwrap()(path, source));
    let mut drawing = String::new();
    for (number, line) in text.lines().enumerate() {
        writeln!(drawing, "{line}").unwrap();
        for one in outline.iter() {
            let (starts, ends) = (text.line_of(one.span.start()) == number, text.line_of(one.span.end()) == number);
            let mark = |(at, _): (usize, char)| match text.line_start(number) + at {
                at if one.name_span.holds(at) => '^',
                at if one.body.is_some_and(|body| body.holds(at)) => '=',
                at if one.span.holds(at) => '-',
                _ => ' ',
            };
            let marks: String = line.char_indices().map(mark).collect();
            let (kind, key) =
                (one.kind.name(), if one.is_anonymous() { "(anonymous)".to_owned() } else { one.descriptors() });
            match (starts, ends) {
                (true, _) => {
                    writeln!(drawing, "{} {}{kind} {key}", marks.trim_end(), if one.is_local() { "local " } else { "" })
                        .unwrap()
                }
                (_, true) => writeln!(drawing, "{} end of {key}", marks.trim_end()).unwrap(),
                _ => {}
            }
        }
    }
    outline
        .problems
        .iter()
        .for_each(|problem| writeln!(drawing, "problem on line {}", text.line_of(Span::start(*problem)) + 1).unwrap());
    drawing
}

#[test]
fn typescript() {
    let source = r#"
import { a } from "a";
/** Doc. */
@sealed
export abstract class Cart<T> extends Base {
  #items: T[] = []; // why
  static count = 0;
  constructor(private tax: number) { super(); }
  get size(): number { return 0; }
  set size(value) {}
  static of(): void {}
  abstract total(): number;
  handle = () => { const local = 1; };
}
export function fit(a: string): string;
export function fit(a: any) { function inner() {} return [a].map((x) => x); }
export const half = (n: number) => n / 2, { p, q: [r] } = make();
export interface Box<in out T> { open(): T; label?: string; (call: T): void }
export type Pair = { left: 1 };
export const Pair = 1;
const enum Tone { Low = 1, "high-ish" }
declare module "ext" { export function load(): void; }
namespace A.B { export let depth; }
export const api = { get() {}, nested: { put: () => 1 }, plain: 1 };
const frozen = Object.freeze({ thaw() {} });
export default function () {}
describe("x", () => { function helper() {} });
"#;
    insta::assert_snapshot!(drawn(("typescript", "a"), source));
}

#[test]
fn typescript_that_the_grammar_rejects() {
    let source = r#"
export type * from "a"
export const map: {
  <A>(a: A): A
  <A, B>(a: A, b: B): B
} = make()
export type Line = `a\n${string}`
interface Probe<
  // why
  in out T> { find(using: T, done: (any) => void): void }
export default function (a: 1): void;
export default function<T>(a: T) { return a; }
export function last() {}
"#;
    insta::assert_snapshot!(drawn(("typescript", "a"), source));
}

#[test]
fn tsx() {
    let source = r#"
export const Tag = <T,>(p: T) => <i onClick={() => 1}>it's new</i>;
export default class extends Component { render() { return <Tag />; } }
"#;
    insta::assert_snapshot!(drawn(("typescript", "a.tsx"), source));
}

#[test]
fn javascript() {
    let source = r#"
const fs = require("fs");
function* ticks() {}
exports.start = function () {};
Old.prototype.run = function () {};
module.exports = { stop() {} };
class Job { static #n = 1; async *[Symbol.iterator]() {} }
if (ready) { var flag = true; }
"#;
    insta::assert_snapshot!(drawn(("javascript", "a"), source));
}

#[test]
fn rust() {
    let source = r#"
use std::fmt;
/// Doc.
#[derive(Clone)]
pub struct Bag<T> { pub items: Vec<T>, count: u8 }
pub struct Id(u8);
union Raw { a: u8 }
enum Tone { Low = 1, High { by: u8 } }
impl<T> Bag<T> { pub const MAX: u8 = 9; pub fn new() -> Self { fn inner() {} let f = |a| a; } }
impl<T> From<u8> for Bag<T> { fn from(_: u8) -> Self { make(|| 1) } }
impl Bag<u8> { fn bytes(&self) {} }
pub trait Weigh: Sized { type Unit; fn weigh(&self); }
#[cfg(unix)] fn sep() {}
#[cfg(not(unix))] fn sep() {}
mod inner { pub static mut COUNT: u8 = 0; pub type Alias = u8; }
macro_rules! make { () => { fn hidden() {} }; }
cfg_rt! { pub fn spawn() {} }
unsafe extern "C" { pub safe fn abs(a: i32) -> i32; }
fn r#match() {}
bitflags! { #[repr(C)] pub struct Flags: u8 { const A = 1; const B = 1 << 1; } }
lazy_static! { static ref TABLE: u8 = 1; }
"#;
    insta::assert_snapshot!(drawn(("rust", "a"), source));
}

#[test]
fn rust_that_the_grammar_rejects() {
    let source = r"
pub struct Unit<T> where T: Fn(u8) -> Vec<u8>;
macro_rules! with_dollar { ($inner:ident) => { $inner!($); }; }
fn last() { let raw = 1; take(&raw); }
";
    insta::assert_snapshot!(drawn(("rust", "a"), source));
}

#[test]
fn python() {
    let source = r#"
import os
LIMIT: int = 3  # why
a, (b, *c) = 1, (2, 3)
half = lambda n: n / 2
type Pair[T] = tuple[T, T]
@dataclass
class Cart(Base):
    size = 0
    def __init__(self): self.items = []
    @property
    def total(self):
        # why
        def inner(): pass
        return sorted([], key=lambda x: x)
        # after
    class Meta: pass
try:
    async def fetch(): ...
except ImportError:
    fetch = None
"#;
    insta::assert_snapshot!(drawn(("python", "a"), source));
}

#[test]
fn go() {
    let source = r#"
package shop
import "fmt"
// Doc.
type Bag[T any] struct { A, B int; *fmt.Stringer }
type ( Weigher interface { Weigh() int }; Id = int )
func (b *Bag[T]) Weigh() int { f := func() {}; go func() {}(); return 1 }
const ( Low = iota; High )
var x, _ = 1, 2
var Hook = func() {}
func init() {}
func init() { type local struct{} }
"#;
    insta::assert_snapshot!(drawn(("go", "a"), source));
}

#[test]
fn csharp() {
    let source = r#"
using System;
namespace Acme.Orders {
  public record Line(int Count, string Code);
  public readonly record struct Money(decimal Amount) { public bool IsZero => Amount == 0; }
  /// <summary>Doc.</summary>
  [Serializable]
  public partial class Till<T>(int seed) : IBag<T> {
    const int Max = 9; int left = 2, right = 3;
    static Till() {}
    public Till() : this(1) {}
    ~Till() {}
    public int Total() => 42;
    public void Add(int cents) { int Twice(int n) => n * 2; Run(() => 1); }
    public void Add(string code) {}
    public void Add<U>(U other) {}
    partial void OnOpen();
    partial void OnOpen() {}
    public partial string Name { get; set; }
    public partial string Name { get => ""; set {} }
    public int this[int index] => index;
    public event Action Opened;
    public event Action Closed { add {} remove {} }
    public static Till<T> operator +(Till<T> a, Till<T> b) => a;
    public static implicit operator int(Till<T> till) => 0;
    int IBag<T>.Count => 0;
    void IDisposable.Dispose() {}
#if DEBUG
    void Trace() {}
#else
    void Trace() { }
#endif
  }
  class Till {}
  static class Words { extension(string text) { public int Count() => 0; } }
  public delegate void Ring(int times);
  interface IBag<T> { int Count { get; } }
  enum Tone { Low = 1, High }
}
"#;
    insta::assert_snapshot!(drawn(("csharp", "a"), source));
}

#[test]
fn csharp_with_a_file_scoped_namespace_and_a_split_header() {
    let source = r"
namespace Acme;
#if NEW
public class Till : IAsyncDisposable {
#else
public class Till {
#endif
  public void Open() {}
}
";
    insta::assert_snapshot!(drawn(("csharp", "a"), source));
}

#[test]
fn half_typed_code_keeps_its_neighbours() {
    let rust = drawn(("rust", "a"), "fn one() {}\nfn two() { if x {\nfn three() {}\n");
    let python = drawn(("python", "a"), "def one(): pass\ndef two(a,\ndef three(): pass\n");
    let conflict =
        drawn(("go", "a"), "package a\n<<<<<<< ours\nfunc One() {}\n=======\nfunc Two() {}\n>>>>>>> theirs\n");
    insta::assert_snapshot!([rust, python, conflict].join("\n"));
}
