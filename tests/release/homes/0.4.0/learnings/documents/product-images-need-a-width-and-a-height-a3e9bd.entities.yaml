document_id: "Product images need a width and a height"
extracted_at: "2026-10-23T16:28:31.732825Z"
entities:
  - name: "layout shift"
    type: "concept"
    description: ""
  - name: "playwright"
    type: "concept"
    description: ""
relationships: []
