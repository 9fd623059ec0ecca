"""Reports and fields as HTML, for the service and for a file. It knows no web framework and no store."""
