document_id: "Timestamps are always UTC"
extracted_at: "2026-12-12T23:18:25.037224Z"
entities:
  - name: "time zones"
    type: "concept"
    description: ""
relationships: []
