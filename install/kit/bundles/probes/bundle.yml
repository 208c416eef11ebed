# Probes, the transcripts of their runs, and the results. The engine knows these kinds and facets by
# name. Change them through the overlay.
bundle: probes
add:
  purposes.measurement:
    intent: Measure whether agents use the documents.
    answers: [which probe was run, what did the probe find]

  facets.probe_category:
    volatility: stable
    values: [discovery, sufficiency, navigability, consistency]
    guidance:
      discovery: Does the agent find the document?
      sufficiency: Is the document enough to act on?
      navigability: Does the agent get from the code to the document, and back?
      consistency: Do other words for one task give the same behavior?
  facets.expectation:
    volatility: stable
    values: [opened, not_opened, cited, answered, patched]
    guidance:
      opened: The session reads something that the probe examines.
      not_opened: It reads none of it.
      cited: A file that it writes names an examined document.
      answered: Its last answer is an expected one, from the block under the heading Key.
      patched: The files that it writes pass the rule in oracle.
  facets.oracle: {type: string, volatility: stable}

  identifier_schemes.probe: {pattern: "{namespace}-{slug}", namespace: PROBE, allocation: minted-once}
  identifier_schemes.probe_transcript: {pattern: "{namespace}-{slug}", namespace: TRANSCRIPT, allocation: minted-once}

  kinds.probe:
    is_a: document
    purpose: measurement
    write_when: You want to know whether agents find or follow a document.
    identifier: {scheme: probe}
    facets: {require: [probe_category, expectation], optional: [oracle]}
    sections: {require: [Task], optional: [Key]}
  kinds.probe_transcript:
    is_a: document
    purpose: measurement
    write_when: Never by hand. The recorder writes it.
    identifier: {scheme: probe_transcript}
    sections: {require: [Run identity, Events]}
  kinds.probe_result:
    is_a: document
    purpose: measurement
    write_when: Never by hand. It is generated from a transcript.

  shelves.probe: {title: Probes, path: "{docs}/probes/**", homogeneous: true, kind: probe}
  shelves.probe_transcript: {title: Probe runs, path: "{docs}/probe-runs/**", homogeneous: true, kind: probe_transcript}
  shelves.probe_result: {title: Probe results, path: "{docs}/probe-results/**", homogeneous: true, kind: probe_result}

  relations.examines:
    family: association
    from: [probe]
    to: [document, code]
    created_by: agent
