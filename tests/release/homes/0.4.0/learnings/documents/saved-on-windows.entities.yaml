document_id: "Café"
extracted_at: "2026-12-25T13:21:43Z"
entities:
  - name: "Café"
    type: "concept"
    description: "Text."
relationships: []
