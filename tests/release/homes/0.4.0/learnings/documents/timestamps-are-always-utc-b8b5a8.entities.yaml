document_id: "Timestamps are always UTC"
extracted_at: "2026-12-13T02:04:31.732825Z"
entities:
  - name: "time zones"
    type: "concept"
    description: ""
relationships: []
