document_id: "Café"
extracted_at: "2026-12-25T16:28:33Z"
entities:
  - name: "Café"
    type: "concept"
    description: "Text."
relationships: []
