document_id: "Product images need a width and a height"
extracted_at: "2026-10-23T13:42:25.037224Z"
entities:
  - name: "layout shift"
    type: "concept"
    description: ""
  - name: "playwright"
    type: "concept"
    description: ""
relationships: []
