"""report.html: one page, with its plots, style and script inside it, that works offline."""
