document_id: "Key the CI cache on the lockfile"
extracted_at: "2026-11-14T16:28:31.732825Z"
entities:
  - name: "ci"
    type: "concept"
    description: ""
  - name: "lockfile"
    type: "concept"
    description: ""
  - name: "docker"
    type: "concept"
    description: ""
relationships: []
