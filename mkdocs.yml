# The manual as a site: `zensical serve` shows it, and `zensical build --strict` writes it to site/.
# The order of the menu is in docs/.nav.yml.
site_name: pixcol
site_description: Pixel-perfect 2D collision for people who prototype games in Python
exclude_docs: "*.py*"
extra_css: [site.css]

theme:
  font: false # The reader's own fonts, so that the site loads nothing from elsewhere.
  features: [content.code.copy, navigation.footer, navigation.indexes, navigation.sections, toc.follow]

# Only syntax that GitHub also renders, so that a page reads the same in both places.
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - tables
  - toc:
      permalink: true

plugins:
  - search
  - awesome-nav
  # Makes a page for each public module, which mkdocstrings fills with the names in its __all__.
  - api-autonav:
      modules: [pixcol]
      exclude: [pixcol.io] # Its functions are on pixcol's own page.
      api_root_uri: api
      nav_section_title: API
      nav_item_prefix: ""
      show_full_namespace: true
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            allow_inspection: false # The C types are read from the stubs, so nothing need be built.
            annotations_path: source # Or pygame.Mask would be shown as Mask.
            docstring_style: numpy
            docstring_section_style: list
            extensions: [docs/fix_signatures.py]
            filters: ["!^_", "^__call__$"]
            inherited_members: true # Mask, Level and Body inherit methods from C base types.
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_object_full_path: true
            show_root_heading: true
            show_source: false
            show_symbol_type_toc: true
