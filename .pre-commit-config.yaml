# The tools come from the development environment, so they match CI.
repos:
  - repo: local
    hooks:
      - {id: ruff, name: ruff, entry: ruff check --fix, language: system, types_or: [python, pyi]}
      - {id: format, name: format, entry: ruff format, language: system, types_or: [python, pyi]}
      - {id: mypy, name: mypy, entry: mypy, language: system, types: [python], pass_filenames: false}
      - {id: imports, name: imports, entry: lint-imports, language: system, types: [python], pass_filenames: false}
