"""A reader of the Surp format, written from docs/format.md to show that the page is enough."""
