name: Validate notes
on: [push, pull_request]
permissions:
  contents: read
jobs:
  validate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "${REFLECT_SOURCE:?set the repository variable REFLECT_SOURCE}"
        env:
          REFLECT_SOURCE: ${{ vars.REFLECT_SOURCE }}
      - run: reflect validate documents
