site_name: albench
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
nav:
  - index.md
  - glossary.md
  - Labelling:
      - tutorial.md
      - labelling.md
      - your-data.md
      - files.md
      - features.md
  - Benchmarking:
      - comparing.md
      - report.md
      - verdicts.md
      - conditions.md
      - crowds.md
      - finding.md
      - stopping.md
      - datasets.md
  - Methods:
      - auto.md
      - selectors.md
      - learners.md
      - reproduction.md
      - performance.md
  - Extending:
      - plugins.md
      - plugin-kinds.md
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
