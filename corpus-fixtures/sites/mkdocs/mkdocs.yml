site_name: Shop
site_url: https://example.com/shop/
markdown_extensions:
  - admonition
  - attr_list
  - pymdownx.snippets
exclude_docs: |
  hidden.md
nav:
  - Home: index.md
  - Guide:
      - guide/README.md
      - Getting ready: guide/setup.md
      - guide/links.md
