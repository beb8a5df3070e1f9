site_name: albench
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
nav:
  - index.md
  - tutorial.md
  - comparing.md
  - your-data.md
  - selectors.md
  - reproduction.md
  - performance.md
  - plugins.md
  - reference.md
  - contributing.md
validation:
  anchors: warn
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.snippets:
      check_paths: true
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [core]
          options:
            heading_level: 3
            members_order: source
            show_root_full_path: false
            show_root_heading: true
            show_source: false
            show_bases: false
            filters: ["!^_"]
