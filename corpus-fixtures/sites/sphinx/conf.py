extensions = ["myst_parser"]
myst_heading_anchors = 2
myst_enable_extensions = ["colon_fence"]
exclude_patterns = ["parts"]
