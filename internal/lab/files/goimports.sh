#!/bin/sh
# Offers goimports the packages that a cell most often means, so that it neither
# searches the module cache nor picks a namesake. It drops those that go unused.
if [ $# = 2 ] && [ "$1" = -w ]; then
	awk '
	NR == FNR { text = text $0 "\n"; next }
	!done && /^package main/ {
		done = 1
		own = "github.com/kernelbook/kernelbook/"
		n = split(own "kml " own "display " own "proof " own "course " own "datasets gonum.org/v1/gonum/mat gonum.org/v1/gonum/floats gonum.org/v1/gonum/stat", paths, " ")
		paths[++n] = "math/rand/v2"
		for (i = 1; i <= n; i++) {
			name = paths[i]
			sub(/\/v2$/, "", name)
			sub(/.*\//, "", name)
			imported = "\n[ \t]*(import[ \t]+)?(" name "[ \t]+\"|\"([^\"\n]*/)?" name "(/v2)?\")"
			if (text ~ "[^A-Za-z0-9_.]" name "[.]" && text !~ imported && (name != "rand" || text !~ /rand[.](Intn|Int63|Int31|Seed|NewSource|Read)/))
				$0 = $0 "\nimport \"" paths[i] "\""
		}
		# Linking proof in gives long work its progress bar.
		if (text ~ /kml[.]/ && text !~ /(display|proof)[.]/)
			$0 = $0 "\nimport _ \"" own "proof\""
	}
	{ print }' "$2" "$2" >"$2.new" && mv "$2.new" "$2"
fi
exec "$KERNELBOOK_GOIMPORTS" "$@"
