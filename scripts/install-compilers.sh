#!/usr/bin/env bash
# Installs the compilers that scripts/check-breaks.py runs, but for those that install-servers.sh puts in the same DIR.
#
#   scripts/install-compilers.sh DIR && . DIR/env.sh && . DIR/compilers.sh
#
# Needs micromamba. C, C++, Elixir, Lua and PHP come from Debian 12, which needs root.
set -euo pipefail

mkdir -p "${1:?usage: install-compilers.sh DIR}"
dir=$(cd "$1" && pwd)
bin=$dir/compilers/bin
mkdir -p "$bin"

conda() {
  local prefix=$dir/compilers/$1
  shift
  [ -d "$prefix/conda-meta" ] || micromamba create -qy -c conda-forge -p "$prefix" "$@"
}

wrap() {
  { echo '#!/bin/sh' && cat; } >"$bin/$1"
  chmod +x "$bin/$1"
}

if [ ! -x /usr/bin/g++ ] || [ ! -x /usr/bin/elixir ] || [ ! -x /usr/bin/lua5.4 ] || [ ! -x /usr/bin/php ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends g++ elixir lua5.4 php-cli
fi
# The package of Scala 3.7 lacks the compiler's jars.
conda jvm openjdk=21 kotlin=2.3 scala3=3.4
conda dotnet dotnet-sdk=10.0
conda dart dart-sdk=3.12
conda zig zig=0.15

jvm=$dir/compilers/jvm
for tool in javac kotlinc scalac; do
  wrap "$tool" <<WRAPPER
JAVA_HOME="$jvm/lib/jvm" CONDA_PREFIX="$jvm" PATH="$jvm/bin:\$PATH" exec "$jvm/bin/$tool" "\$@"
WRAPPER
done
# The compiler alone, since `dotnet build` would restore packages.
dotnet=$dir/compilers/dotnet/lib/dotnet
printf -- '-r:"%s"\n' "$dotnet"/packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll >"$dotnet/references.rsp"
wrap csc <<WRAPPER
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
exec "$dotnet/dotnet" "$dotnet"/sdk/*/Roslyn/bincore/csc.dll "@$dotnet/references.rsp" "\$@"
WRAPPER
# Its settings and caches stay out of the user's home.
mkdir -p "$dir/compilers/dart/home"
wrap dart <<WRAPPER
HOME="$dir/compilers/dart/home" exec "$dir/compilers/dart/bin/dart" "\$@"
WRAPPER
"$bin/dart" --disable-analytics >/dev/null
ln -sf "$dir/compilers/zig/bin/zig" "$dir/ruby/bin/ruby" "$bin/"

cat >"$dir/compilers.sh" <<ENV
export PATH="$bin:\$PATH"
ENV
