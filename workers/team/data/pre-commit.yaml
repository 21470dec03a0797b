repos:
  - repo: local
    hooks:
      - id: reflect-validate
        name: Validate notes
        entry: reflect validate
        language: system
        files: ^documents/[^/]+\.(md|markdown|entities\.yaml)$
