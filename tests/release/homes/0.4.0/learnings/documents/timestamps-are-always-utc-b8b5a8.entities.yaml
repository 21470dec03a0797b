document_id: "Timestamps are always UTC"
extracted_at: "2026-12-13T00:56:57.370399Z"
entities:
  - name: "time zones"
    type: "concept"
    description: ""
relationships: []
