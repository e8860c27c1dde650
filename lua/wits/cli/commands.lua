-- The commands, in the order of `wits --help`. The man page and the shells' completion are made
-- from their help, by build-aux/manual.

return {
  "new",
  "run",
  "test",
  "check",
  "plan",
  "path",
  "train",
  "sweep",
  "replay",
  "why",
  "view",
  "graph",
  "import",
}
