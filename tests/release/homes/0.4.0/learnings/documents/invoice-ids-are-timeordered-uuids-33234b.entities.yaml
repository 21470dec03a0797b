document_id: "Invoice ids are time-ordered UUIDs"
extracted_at: "2026-08-27T15:20:57.370399Z"
entities:
  - name: "invoices"
    type: "concept"
    description: ""
  - name: "indexes"
    type: "concept"
    description: ""
  - name: "postgres"
    type: "concept"
    description: ""
relationships: []
