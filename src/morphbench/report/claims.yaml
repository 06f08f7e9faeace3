# What the two papers report, and what they conclude from it. docs/report.md explains the keys.
papers:
  GT:
    cite: Güler and Tantuğ, Comparison of Turkish Word Representations Trained on Different Morphological Forms
    language: tr
    corpus: 950 million words
  RK:
    cite: Romanov and Khusainova, Evaluation of Morphological Embeddings for the Russian Language
    language: ru
    corpus: 1 GB of Wikipedia

measures:
  syntactic-top1:
    label: Syntactic analogies, top 1
    task: analogy
    kind: syntactic
    metric: top1
    figures: {surface: 0.36, lemma-suffix-mean: 0.40, derived: 0.39, sentencepiece: 0.21, fasttext: 0.10}
  syntactic-top10:
    label: Syntactic analogies, top 10
    task: analogy
    kind: syntactic
    metric: top10
    figures: {surface: 0.65, lemma-suffix-mean: 0.46, derived: 0.46, sentencepiece: 0.44, fasttext: 0.17}
  syntactic-known:
    label: Syntactic analogies of vocabulary words, top 1
    task: analogy
    kind: syntactic
    metric: top1_candidates
    note: The paper gives no figures for vocabulary words.
  semantic:
    label: Semantic analogies, top 1
    task: analogy
    kind: semantic
    metric: top1
    figures:
      {surface: 0.21, lemma: 0.10, lemma-suffix-lemma: 0.07, lemma-suffix-mean: 0, derived: 0, sentencepiece: 0.03, fasttext: 0.01}
  groups:
    label: Odd-one-out, accuracy
    task: odd-one-out
    metric: accuracy
    figures:
      {surface: 0.34, lemma: 0.28, lemma-suffix-lemma: 0.34, lemma-suffix-mean: 0.24, derived: 0.29, sentencepiece: 0.24, fasttext: 0.29}
  topic:
    label: Topic, accuracy
    task: classification
    kind: topic
    metric: accuracy
    figures:
      {surface: 0.90, lemma: 0.66, lemma-suffix-lemma: 0.54, lemma-suffix-mean: 0.52, derived: 0.76, sentencepiece: 0.92, fasttext: 0.92}
    note: The paper's topic set is news in 13 classes.
  sentiment:
    label: Sentiment, accuracy
    task: classification
    kind: sentiment
    metric: accuracy
    figures:
      {surface: 0.73, lemma: 0.58, lemma-suffix-lemma: 0.52, lemma-suffix-mean: 0.53, derived: 0.60, sentencepiece: 0.73, fasttext: 0.70}
    note: The paper's sentiment set is 2,100 book reviews in three classes.
  vocabulary:
    label: Rows of the matrix
    metric: rows
    figures: {surface: 2009255, sentencepiece: 31993}
  lm:
    label: Language model, perplexity
    task: lm
    metric: perplexity
    figures:
      {surface: 13417, lemma: 12682, lemma-suffix-lemma: 12606, lemma-suffix-mean: 13179, derived: 12307, sentencepiece: 12350, fasttext: 12856}
    note: The paper does not say which words its model predicts, so only the order of the perplexities can be compared.
  pos:
    label: POS tagging, accuracy
    task: tagging
    kind: pos
    metric: accuracy
    figures: {skipgram: 0.84, fasttext: 0.88, morph: 0.87, morph-ng: 0.88, bert: 0.96, <pretrained>: 0.91}
    note: The paper's POS and chunk data has 49,136 sentences and 458 tags.
  chunk:
    label: Chunking, accuracy
    task: tagging
    kind: chunk
    metric: accuracy
    figures: {skipgram: 0.82, fasttext: 0.84, morph: 0.84, morph-ng: 0.83, bert: 0.95, <pretrained>: 0.90}
  ner:
    label: Named entities, F1
    task: tagging
    kind: ner
    metric: f1
    figures: {skipgram: 0.94, fasttext: 0.94, morph: 0.94, morph-ng: 0.94, bert: 0.96, <pretrained>: 0.95}
    note: The paper does not say whether its F1 counts whole spans, as ours does.

claims:
  - paper: GT
    says: On syntactic analogies, `lemma-suffix-mean` and `derived` beat `surface` at top 1, and lose at top 10.
    tests:
      - {measures: [syntactic-top1], these: [lemma-suffix-mean, derived], relation: beat, those: [surface], control: random-morph}
      - {measures: [syntactic-top10], these: [surface], relation: beat, those: [lemma-suffix-mean, derived]}
  - paper: GT
    says: On semantic analogies, `surface` is best.
    tests:
      - {measures: [semantic], these: [surface], relation: beat}
  - paper: GT
    says: On odd-one-out, `surface` and `lemma-suffix-lemma` lead.
    tests:
      - {measures: [groups], these: [surface, lemma-suffix-lemma], relation: beat}
  - paper: GT
    says: On topic and sentiment, `sentencepiece` ties for the top, with a far smaller vocabulary.
    tests:
      - {measures: [topic, sentiment], these: [sentencepiece], relation: no worse}
      - {measures: [vocabulary], these: [sentencepiece], relation: half}
  - paper: GT
    says: On topic and sentiment, the lemma-based embeddings fall far behind.
    tests:
      # The paper's smallest gap is 10 points.
      - {measures: [topic, sentiment], these: [surface, sentencepiece, fasttext], relation: beat, by: 0.05}
  - paper: GT
    says: On syntactic analogies, `fasttext` is last, but it is first where all four words are in the vocabulary.
    tests:
      - {measures: [syntactic-top1], these: &rivals [surface, lemma-suffix-mean, derived, sentencepiece], relation: beat}
      - {measures: [syntactic-known], these: [fasttext], relation: beat, those: *rivals}
  - paper: GT
    says: In the language model, `derived` and `sentencepiece` have the lowest perplexity.
    tests:
      - {measures: [lm], these: [derived, sentencepiece], relation: beat}
  - paper: RK
    says: Subword embeddings beat `skipgram` on POS and chunking, but not on named entities.
    tests:
      - {measures: [pos, chunk], these: &subword [fasttext, morph, morph-ng], relation: beat, those: [skipgram]}
      - {measures: [ner], these: [skipgram], relation: no worse, those: *subword}
  - paper: RK
    says: In tagging, `morph` and `morph-ng` are no better than `fasttext`.
    tests:
      - {measures: [pos, chunk, ner], these: [fasttext], relation: no worse, those: [morph, morph-ng]}
  - paper: RK
    says: In tagging, `bert` beats fastText vectors that were trained on a far larger corpus.
    tests:
      - {measures: [pos, chunk, ner], these: [bert], relation: beat, those: [<pretrained>]}
    untested: >-
      It needs `bert` and a pretrained file. The paper calls it unfair to compare BERT with vectors from a small
      corpus, as this report's other tables do.
  - paper: RK
    says: In tagging, fine-tuning erases the differences.
    tests:
      - measures: [pos, chunk, ner]
        these: &tuned [skipgram+finetune, fasttext+finetune, morph+finetune, morph-ng+finetune]
        relation: equal
        those: *tuned
    untested: It needs the setting tasks.tagging.finetune. The paper gives no figures for it.
