document_id: "Product images need a width and a height"
extracted_at: "2026-10-23T15:20:57.370399Z"
entities:
  - name: "layout shift"
    type: "concept"
    description: ""
  - name: "playwright"
    type: "concept"
    description: ""
relationships: []
