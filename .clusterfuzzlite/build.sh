#!/usr/bin/env bash
# Builds every target into $OUT, each with its stored inputs as the seed corpus.
set -euo pipefail

# Optimising the whole program again for each target would take longer than the fuzzing.
CARGO_PROFILE_RELEASE_LTO=false cargo fuzz build --release --debug-assertions
for target in $(cargo fuzz list); do
  cp "target/x86_64-unknown-linux-gnu/release/$target" "$OUT/"
  zip --quiet --junk-paths "$OUT/${target}_seed_corpus.zip" "corpus/libfuzzer/$target"/*
done
