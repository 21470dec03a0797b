document_id: "Keep pull requests to one change"
extracted_at: "2026-12-14T09:16:31.732825Z"
entities:
  - name: "git"
    type: "concept"
    description: ""
  - name: "pull requests"
    type: "concept"
    description: ""
relationships: []
