apiVersion: v2
name: video-annotator
description: Video Annotator's web servers, workers and scheduler, for a PostgreSQL, a Redis and a bucket that exist
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
