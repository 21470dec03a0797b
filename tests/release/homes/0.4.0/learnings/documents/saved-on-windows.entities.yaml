document_id: "Café"
extracted_at: "2026-12-25T15:20:59Z"
entities:
  - name: "Café"
    type: "concept"
    description: "Text."
relationships: []
