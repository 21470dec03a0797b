document_id: "Timestamps are always UTC"
extracted_at: "2026-12-12T22:42:39.358517Z"
entities:
  - name: "time zones"
    type: "concept"
    description: ""
relationships: []
