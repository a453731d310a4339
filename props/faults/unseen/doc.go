// Package unseen holds only tests. They rebuild 20 public bugs that were chosen
// after the suites were written, each beside its mended version, to measure how
// well the suites catch bugs that they were not built for. See docs/catch-rate.md.
package unseen
