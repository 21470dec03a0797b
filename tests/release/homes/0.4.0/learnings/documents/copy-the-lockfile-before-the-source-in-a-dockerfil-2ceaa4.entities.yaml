document_id: "Copy the lockfile before the source in a Dockerfile"
extracted_at: "2026-07-23T16:28:31.732825Z"
entities:
  - name: "docker"
    type: "concept"
    description: ""
  - name: "lockfile"
    type: "concept"
    description: ""
  - name: "deploys"
    type: "concept"
    description: ""
relationships: []
