document_id: "Timestamps are always UTC"
extracted_at: "2026-12-12T22:57:40.336009Z"
entities:
  - name: "time zones"
    type: "concept"
    description: ""
relationships: []
