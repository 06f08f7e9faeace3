# The methods. This file always applies; a study overrides the keys that it names.
seeds: 3
cache: downloads

text:
  lowercase: true
  fold_marks: false
  held_out: 1000
  shards: 4

training:
  dim: 300
  epochs: 10
  window: 5
  negatives: 5
  negative_power: 0.75
  learning_rate: 0.025
  sample: 0.001
  min_count: 5
  ngrams: [3, 6]
  pieces: 32000
  engine: native
  device: auto
  threads: 8

embeddings:
  surface: {objective: cbow}
  lemma: {objective: cbow, view: lemmas}
  # A suffix after each lemma doubles the text, so the window grows to reach as far.
  lemma-suffix-lemma: {objective: cbow, view: lemma-suffix, window: 9, units: [lemma]}
  lemma-suffix-mean: {method: reuse, base: lemma-suffix-lemma, units: [lemma, suffix]}
  derived: {method: offsets, base: lemma, offsets: surface}
  derived-aligned: {method: offsets, base: lemma, offsets: surface, align: true}
  sentencepiece: {objective: cbow, view: pieces}
  skipgram: {objective: skipgram}
  fasttext: {objective: skipgram, units: [word, ngrams]}
  fasttext-cbow: {objective: cbow, units: [word, ngrams]}
  morph: {objective: skipgram, units: [word, morphemes]}
  morph-ng: {objective: skipgram, units: [word, morphemes, ngrams]}
  bert: {method: encoder, model: google-bert/bert-base-multilingual-cased}
  random: {method: random}
  random-morph: {method: random, view: lemma-suffix}

tasks:
  analogy:
    candidates: 300000
  classification:
    epochs: 20
    patience: 3
    min_gain: 0.001
    weight_decay: 0
    learning_rate: 0.003
    batch_tokens: 1024
    hidden: 128
    dropout: 0.25
    max_words: 20
    finetune: false
    finetune_factor: 10
  tagging:
    epochs: 20
    patience: 3
    min_gain: 0.001
    weight_decay: 0
    learning_rate: 0.002
    batch_tokens: 512
    hidden: 256
    dropout: 0.25
    radius: 1
    crf_states: 256
    capitals: false
    finetune: false
    finetune_factor: 10
    # At this rate the model needs more steps and more width to converge in its epochs.
    encoder: {learning_rate: 0.0001, batch_tokens: 128, hidden: 512}
  lm:
    epochs: 20
    patience: 3
    min_gain: 0.002
    weight_decay: 0.1
    learning_rate: 0.003
    batch_tokens: 1024
    hidden: 128
    dropout: 0.125
    max_words: 20
    max_train: 10000
    targets: 5000
    sampled_targets: 512
    finetune: false
    finetune_factor: 10
