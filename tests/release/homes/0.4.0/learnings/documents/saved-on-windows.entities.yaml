document_id: "Café"
extracted_at: "2026-12-25T13:42:28Z"
entities:
  - name: "Café"
    type: "concept"
    description: "Text."
relationships: []
