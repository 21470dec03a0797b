document_id: "Wait for a condition in tests, not for time"
extracted_at: "2026-12-19T11:40:31.732825Z"
entities:
  - name: "flaky tests"
    type: "concept"
    description: ""
  - name: "ci"
    type: "concept"
    description: ""
  - name: "playwright"
    type: "concept"
    description: ""
relationships:
  - source: "flaky tests"
    target: "ci"
    type: "relates_to"
    description: ""
    strength: 6
