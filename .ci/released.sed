# Each command applies one upgrade step of CHANGELOG.md to the last release's snippets and examples.
