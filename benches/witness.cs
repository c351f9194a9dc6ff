// Reads {framework, paths, names} on stdin, and prints [name, place, targets] for each use of a name that Roslyn's
// semantic model binds. A place is [path, line, column] from 1, and a target outside the sources is null.

using System;
using System.IO;
using System.Linq;
using System.Text.Json;
using System.Text.Json.Nodes;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var question = JsonNode.Parse(Console.In.ReadToEnd());
var names = question["names"].AsArray().Select(name => (string)name).ToHashSet();
var trees = question["paths"].AsArray().Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText((string)path), path: (string)path)).ToArray();
var libraries = Directory.GetFiles((string)question["framework"], "*.dll").Select(path => MetadataReference.CreateFromFile(path));
var options = new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true);
var compilation = CSharpCompilation.Create("project", trees, libraries, options);

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var name in tree.GetRoot().DescendantNodes().OfType<SimpleNameSyntax>().Where(name => names.Contains(name.Identifier.Text)))
    {
        if (model.GetSymbolInfo(name).Symbol is not { } symbol) continue;
        // In `new T()` and in an attribute, the name stands for the type and for its constructor.
        SyntaxNode whole = name.Parent is QualifiedNameSyntax qualified && qualified.Right == name ? qualified : name;
        var constructor = whole.Parent is ObjectCreationExpressionSyntax creation ? model.GetSymbolInfo(creation).Symbol : null;
        var constructed = symbol is IMethodSymbol { MethodKind: MethodKind.Constructor } ? symbol.ContainingType : null;
        var targets = new[] { constructor, symbol, constructed }.Where(one => one != null).SelectMany(one => one.OriginalDefinition.Locations);
        Console.WriteLine(JsonSerializer.Serialize(new object[] { name.Identifier.Text, PlaceOf(name.Identifier.GetLocation()), targets.Select(PlaceOf) }));
    }
}

static object[] PlaceOf(Location location)
{
    if (!location.IsInSource) return null;
    var span = location.GetLineSpan();
    return [span.Path, span.StartLinePosition.Line + 1, span.StartLinePosition.Character + 1];
}
