# The starter study: Turkish and Russian, about 8 million words each. config/README.md lists the keys.
study: starter

# Writers use ё and the circumflex at will, and the analogy sets never do.
text: {fold_marks: true}

# At this size, there are enough trainings to fill the cores, and one thread is reproducible.
training: {threads: 1}

tasks:
  tagging: {max_train: 6000}

languages:
  tr:
    probes:
      words: [kitap, okullarda, geliyorum, gözlükçülerimizden]
      analogies: ["ev evler kitap", "Fransa Paris Almanya"]
    corpus:
      # The excluded articles are the topic dataset.
      url: https://github.com/bugraoral/TextRank/archive/ab6edac6e71af9b5a0a4832b64ebb7ab021528b3.tar.gz
      sha256: a9876bd021fcfc3bf8c4ecbd4508cc8a62a42d0c2bb9255e2811d7c6d3ebd723
      members: ["*/news/*/*.txt"]
      exclude: ["*/news/*/1[0-9][0-9].txt", "*/news/*/2[0-4][0-9].txt"]
      licence: not stated
      cite: Kemik NLP Group, 42 bin haber
    treebank:
      train:
        url: https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-IMST/bcd48daa9957794a9137d85a4e2a115cdcdd4b1a/tr_imst-ud-train.conllu
        sha256: 8d8b8b581dab9362e6f2e4328aef77b9fabec1d189a199e320ba136710c7bd83
        licence: CC BY-NC-SA 4.0
        cite: Sulubacak et al., UD Turkish IMST
      dev:
        url: https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-IMST/bcd48daa9957794a9137d85a4e2a115cdcdd4b1a/tr_imst-ud-dev.conllu
        sha256: 3bdaab362b7a9af7cbf8944aee5c1c1d077970ad4bcafcf23c5c062d4cf93801
        licence: CC BY-NC-SA 4.0
        cite: Sulubacak et al., UD Turkish IMST
      test:
        url: https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-IMST/bcd48daa9957794a9137d85a4e2a115cdcdd4b1a/tr_imst-ud-test.conllu
        sha256: fc9269bd598489b942a025b678779557266ce0c054a843e47c7db386d76d6459
        licence: CC BY-NC-SA 4.0
        cite: Sulubacak et al., UD Turkish IMST
    morphology:
      train:
        - url: https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-BOUN/f828b02872123a8dfb336584eab0767c4e55c5f9/tr_boun-ud-dev.conllu
          sha256: b3531bb26337b3ef258796e6948d2c3469e71704613b9373cd87f341409e2d8d
          licence: CC BY-SA 4.0
          cite: Türk et al., UD Turkish BOUN
      test:
        boun:
          url: https://raw.githubusercontent.com/UniversalDependencies/UD_Turkish-BOUN/f828b02872123a8dfb336584eab0767c4e55c5f9/tr_boun-ud-test.conllu
          sha256: c7f234f6a7c1b7025f8cab9025239286836e971b653fb1dd3f266a84ac74dbeb
          licence: CC BY-SA 4.0
          cite: Türk et al., UD Turkish BOUN
    segmentation:
      # These files write the Turkish letters as capitals.
      train:
        url: https://raw.githubusercontent.com/AlexeySorokin/NeuralMorphemeSegmentation/9ddd9ba18182688adc5b739b1634db3ace9111b0/data/tur.train
        sha256: 5ace6f8048bc3b4a760c2913f9f435d79252b215ab0cb0339d92a64f082655ca
        substitute: {"C": "ç", "G": "ğ", "I": "ı", "O": "ö", "S": "ş", "U": "ü"}
        licence: not stated
        cite: Morpho Challenge 2010
      test:
        url: https://raw.githubusercontent.com/AlexeySorokin/NeuralMorphemeSegmentation/9ddd9ba18182688adc5b739b1634db3ace9111b0/data/tur.dev
        sha256: f9e0c03e16ff20258e3761f756309d3a18b8f1e5cef67f26eb7e707bc4888fc4
        substitute: {"C": "ç", "G": "ğ", "I": "ı", "O": "ö", "S": "ş", "U": "ü"}
        licence: not stated
        cite: Morpho Challenge 2010
    datasets:
      syntactic:
        task: analogy
        kind: syntactic
        source:
          # The third-person plural file holds first-person answers.
          url: https://github.com/Turkish-Word-Embeddings/Word-Embeddings-Repository-for-Turkish/archive/225a37d90613b74e1c41ac814faa0202c067b07e.tar.gz
          sha256: 16b27d3665fa978406c210f7569064ce36b231c0bb210ad90c34470a87f28095
          members: ["*/tasks/analogy/*.txt"]
          exclude: ["*/semantic/*", "*/3. çoğul kişi çekimi.txt"]
          licence: research use only
          cite: Güngör and Yıldız 2017; categories by Sarıtaş, Öz and Güngör 2024
      semantic:
        task: analogy
        kind: semantic
        source:
          url: https://raw.githubusercontent.com/bunyamink/word-embedding-models/d18ed983b7723a62e4d268505d31acab8bae8e0e/datasets/analogy/turkish-analogy-semantic.txt
          sha256: 5c0cd821beebcb895ced401fb502ac9bc2e03ac5971ca6755374a051e6c1a794
          licence: not stated
          cite: Kurt 2018
      anlamver-similarity:
        task: similarity
        source:
          url: https://raw.githubusercontent.com/bunyamink/word-embedding-models/d18ed983b7723a62e4d268505d31acab8bae8e0e/datasets/similarity/anlamver_similarity.txt
          sha256: ce73332c55d38879eb6490c3a75c5c3739435027cff8ff822639610866b68929
          licence: not stated
          cite: Ercan and Yıldız 2018, AnlamVer
      anlamver-relatedness:
        task: similarity
        source:
          url: https://raw.githubusercontent.com/bunyamink/word-embedding-models/d18ed983b7723a62e4d268505d31acab8bae8e0e/datasets/similarity/anlamver_relatdness.txt
          sha256: a58076e4be45222294e4cbad054f531e5dc9b080805080ddfae21f532c736c8b
          licence: not stated
          cite: Ercan and Yıldız 2018, AnlamVer
      wordsimtr:
        task: similarity
        source:
          url: https://raw.githubusercontent.com/Turkish-Word-Embeddings/Word-Embeddings-Repository-for-Turkish/225a37d90613b74e1c41ac814faa0202c067b07e/tasks/similarity/syntactic.txt
          sha256: b97db581792ff3d592a940ddfdf64b91ee5db4ee47646e5effdd145ef43fd6fd
          licence: not stated
          cite: Üstün, Kurfalı and Can 2018, WordSimTr
      topic:
        task: classification
        kind: topic
        source:
          url: https://github.com/bugraoral/TextRank/archive/ab6edac6e71af9b5a0a4832b64ebb7ab021528b3.tar.gz
          sha256: 81ddc45cdd0e4e020e5e3edf633960c8fa6c0186b55fd6cf0f16ce263271685b
          members: ["*/news/*/1[0-9][0-9].txt", "*/news/*/2[0-4][0-9].txt"]
          licence: not stated
          cite: Kemik NLP Group, 42 bin haber
      sentiment:
        task: classification
        kind: sentiment
        text: Görüş
        label: Durum
        source:
          url: https://raw.githubusercontent.com/talhaucarr/data-mining-project/71b707f3c3af0051894dd671e0a0f61bbb49a760/magaza_yorumlari_duygu_analizi.csv
          sha256: d37cb5ba08535e08c5c91a7c953e71e58d841fcb8a884f0b484299a595aa0037
          licence: not stated
          cite: Kaggle dataset burhanbilenn/duygu-analizi-icin-urun-yorumlari
      ner:
        task: tagging
        kind: ner
        train:
          url: https://raw.githubusercontent.com/turkish-nlp-suite/Turkish-Wiki-NER-Dataset/34b6e73268e29605b0d9f4914226853e7c325a61/Turkish-Wiki-NER-Dataset/train.conll
          sha256: 9d2a0908be5882c7db199177131f77b74ad5a3e6f1cfdd99e20858b06658040f
          licence: CC BY-SA 4.0
          cite: Altınok 2023, Turkish Wiki NER
        dev:
          url: https://raw.githubusercontent.com/turkish-nlp-suite/Turkish-Wiki-NER-Dataset/34b6e73268e29605b0d9f4914226853e7c325a61/Turkish-Wiki-NER-Dataset/dev.conll
          sha256: 30b0a4c7742977f28f16a1409a0ae45a95b3100ba0b7986fb53ce0be04b37bf5
          licence: CC BY-SA 4.0
          cite: Altınok 2023, Turkish Wiki NER
        test:
          url: https://raw.githubusercontent.com/turkish-nlp-suite/Turkish-Wiki-NER-Dataset/34b6e73268e29605b0d9f4914226853e7c325a61/Turkish-Wiki-NER-Dataset/test.conll
          sha256: d1abd618f844b07e39963c6804c5e36707ebe3d37ff4a9040c3c08e36d99d795
          licence: CC BY-SA 4.0
          cite: Altınok 2023, Turkish Wiki NER

  ru:
    probes:
      words: [книга, школами, говорила, снегоуборщиками]
      analogies: ["стол столы город", "Франция Париж Германия"]
    corpus:
      # The excluded poem is the archive's one file in cp1251.
      - url: https://github.com/d0rj/RusLit/archive/4509680428729da225a73a22008133660f92bb7e.tar.gz
        sha256: 19fefc0757c4db1155a6a8a3a6a0e07d342b30f3c0980b7568d5f98dca5ce4c9
        members: ["*/prose/*/*.txt", "*/publicism/*/*.txt", "*/poems/*/*.txt"]
        exclude: ["*/Руслан и Людмила.txt"]
        licence: public domain
        cite: RusLit, collected by d0rj
      - url: https://raw.githubusercontent.com/mannefedov/ru_kw_eval_datasets/f0492949945f669d8fc064d703eb6f02c2e9f553/data/ng_0.jsonlines.zip
        sha256: 15bf2d5649874a40695610de39bbd3a25a67fd555596af3f339456f1417dae1e
        text: "content"
        licence: not stated
        cite: Nefedov, ru_kw_eval_datasets (articles of ng.ru)
      - url: https://raw.githubusercontent.com/mannefedov/ru_kw_eval_datasets/f0492949945f669d8fc064d703eb6f02c2e9f553/data/ng_1.jsonlines.zip
        sha256: 71156e0ac44f7f6cf643454c5b3a9f4a9de4fe03491aa4ca22515f635d316759
        text: "content"
        licence: not stated
        cite: Nefedov, ru_kw_eval_datasets (articles of ng.ru)
    treebank:
      train:
        url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/445b06171246417ae52da5b989d6ee619c112177/ru_taiga-ud-train.conllu
        sha256: 414ac026e383bf95b49c7b5c31f74b2919684fa4a2052676ad51edca6510d210
        licence: CC BY-SA 4.0
        cite: Lyashevskaya et al., UD Russian Taiga 2.7
      dev:
        url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/445b06171246417ae52da5b989d6ee619c112177/ru_taiga-ud-dev.conllu
        sha256: 2f08ba15c1f3f75378d760bf25c60da2b8b1e65cf1d3be48c81cb5dd59a4af5b
        licence: CC BY-SA 4.0
        cite: Lyashevskaya et al., UD Russian Taiga 2.7
      test:
        url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/445b06171246417ae52da5b989d6ee619c112177/ru_taiga-ud-test.conllu
        sha256: a529924cf317d8e9a681cd5ee423405b320b365bf01a9365143b30da50c245d0
        licence: CC BY-SA 4.0
        cite: Lyashevskaya et al., UD Russian Taiga 2.7
    morphology:
      train:
        - url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-GSD/27975702bf9507f0a244007f47345239a2d39c2f/ru_gsd-ud-dev.conllu
          sha256: e3e3d4e8d1d7544e531b2b81ae64257efacc97f93276ce6d2ce52fd1de052fa2
          licence: CC BY-SA 4.0
          cite: McDonald et al., UD Russian GSD
        - url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Poetry/40c527fd81d1596f3618c85032601e727c710ec5/ru_poetry-ud-dev.conllu
          sha256: 62bf2cb40c7f7541c64f556d5bf826f20b195e4c8e688eb45aa3cbd0297e1278
          licence: CC BY-SA 4.0
          cite: Lyashevskaya et al., UD Russian Poetry
        - url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-PUD/9671a1c5b5f9eec29297ba69661eeec2c97c4478/ru_pud-ud-test.conllu
          sha256: a37e076d24f0c3cfd5d48a11bbfec36026da5dc46180b7a12dc991dc372de1ea
          licence: CC BY-SA 3.0
          cite: Uszkoreit et al., UD Russian PUD
      test:
        gsd:
          url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-GSD/27975702bf9507f0a244007f47345239a2d39c2f/ru_gsd-ud-test.conllu
          sha256: f26e022329162a1c6306f76644d06f770f1572501755421165387137fe63138d
          licence: CC BY-SA 4.0
          cite: McDonald et al., UD Russian GSD
        taiga-2.16:
          url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/23bc6ded75cb717aaf233b8568003fa0897e56a6/ru_taiga-ud-test.conllu
          sha256: dec224e1e892153a8a4c83a905d7613c4a318e3e726d96551001eecea4aba3df
          licence: CC BY-SA 4.0
          cite: Lyashevskaya et al., UD Russian Taiga 2.16
    segmentation:
      train:
        url: https://raw.githubusercontent.com/kpopov94/morpheme_seq2seq/65b6a91f4ce70d3292f3ddd6ed68ca3d81a33634/train.target
        sha256: 134a1cc6df39401b14b5151bf7f68491845aa413c746259ac3180339c18f0fab
        licence: not stated
        cite: Arefyev, Gratsianova and Popov 2018
      test:
        url: https://raw.githubusercontent.com/AlexeySorokin/NeuralMorphemeSegmentation/9ddd9ba18182688adc5b739b1634db3ace9111b0/data/test_Tikhonov_reformat.txt
        sha256: 8f92c1f2242360fb58625b02ed9b8ee51a2c98d8ab7e0f8a5e8215f94993d01c
        licence: not stated
        cite: Tikhonov's dictionary, split by Sorokin
    datasets:
      syntactic:
        task: analogy
        kind: syntactic
        source:
          url: https://raw.githubusercontent.com/rutrastone/MGAD/c12efd3b237a6f598cf18f13211547761ac87d36/data/ru_test_prel.txt
          sha256: 2b6e629e37338eb814070fcc0d3ea2ac9f67192c1a4f9604854fa3ff9dcd20c4
          licence: not stated
          cite: MGAD, LREC 2018
      semantic:
        task: analogy
        kind: semantic
        sections: [capital-*, currency, city-in-state, family]
        source:
          # Each word ends in a part-of-speech tag.
          url: https://raw.githubusercontent.com/ancatmara/data-science-nlp/0b944b95a4af26ba16829abca3e3d46d1a176c07/data/w2v/evaluation/ru_analogy_tagged.txt
          sha256: a379e837fffdd185e45a9af0bc92e7ddb97a3f89153e6124c3796c2fb481092b
          substitute: {"_[A-Z]+": ""}
          licence: not stated
          cite: RusVectores
      russe-hj:
        task: similarity
        source:
          url: https://raw.githubusercontent.com/nlpub/russe-evaluation/bc2cf2504fabed650561399716c9a74ae64a2300/russe/evaluation/hj.csv
          sha256: b03a3854b0bf423a9f35307b9e8a8c6ca4a293c77d60e02404c4be604ce1e5a3
          licence: MIT
          cite: RUSSE, NLPub
      simlex999:
        task: similarity
        source:
          url: https://raw.githubusercontent.com/nmrksic/eval-multilingual-simlex/357851b264ca5c031c707a4f2b0acd9344aa287e/evaluation/simlex-russian.txt
          sha256: 7bcd8449adf2e46a6805492443019da1e7acc520819fe3a3f719f3da5a722456
          licence: not stated
          cite: Leviant and Reichart, Multilingual SimLex-999
      topic:
        task: classification
        kind: topic
        label: category
        train:
          url: https://raw.githubusercontent.com/dadelani/sib-200/593cea88519930f776c1a4a1980b6a35b39dca57/data/annotated/rus_Cyrl/train.tsv
          sha256: 2c5d092fcd73df8b9bf62d93d5acb9e41482fd827b99a9b24273861054ec033e
          licence: Apache-2.0
          cite: Adelani et al. 2023, SIB-200
        dev:
          url: https://raw.githubusercontent.com/dadelani/sib-200/593cea88519930f776c1a4a1980b6a35b39dca57/data/annotated/rus_Cyrl/dev.tsv
          sha256: 92a09f8bad4742f6c7b2a314535ce3e0e2f035726d5dcfa09ca645518302dca3
          licence: Apache-2.0
          cite: Adelani et al. 2023, SIB-200
        test:
          url: https://raw.githubusercontent.com/dadelani/sib-200/593cea88519930f776c1a4a1980b6a35b39dca57/data/annotated/rus_Cyrl/test.tsv
          sha256: 9e08f02d142687110b580bf75e28ce643289939582190eb986c948f47c35fee7
          licence: Apache-2.0
          cite: Adelani et al. 2023, SIB-200
      ner:
        task: tagging
        kind: ner
        labels:
          PERSON: PER
          ORGANIZATION: ORG
          COUNTRY: LOC
          CITY: LOC
          STATE_OR_PROVINCE: LOC
          DISTRICT: LOC
          LOCATION: LOC
        train:
          url: https://github.com/nerel-ds/NEREL/archive/8f07d3e410f322d5dbf6b68b13fbf4a4aa077fe9.tar.gz
          sha256: d272d7c6843983fb41a0ca6eef0a46b048dcc2d00db6ab5248774b8763009d01
          members: ["*/NEREL-v1.1/train/*.txt", "*/NEREL-v1.1/train/*.ann"]
          format: "brat"
          licence: not stated
          cite: Loukachevitch et al. 2021, NEREL
        dev:
          url: https://github.com/nerel-ds/NEREL/archive/8f07d3e410f322d5dbf6b68b13fbf4a4aa077fe9.tar.gz
          sha256: 104778a915e0af2480c8450906ab75f135fb61fe926eeccffe3d8e19895ca557
          members: ["*/NEREL-v1.1/dev/*.txt", "*/NEREL-v1.1/dev/*.ann"]
          format: "brat"
          licence: not stated
          cite: Loukachevitch et al. 2021, NEREL
        test:
          url: https://github.com/nerel-ds/NEREL/archive/8f07d3e410f322d5dbf6b68b13fbf4a4aa077fe9.tar.gz
          sha256: 7e291c8e091e1013990d725881f1c9a4a26c8ba8fdead65fa88d2f80dd48bb4c
          members: ["*/NEREL-v1.1/test/*.txt", "*/NEREL-v1.1/test/*.ann"]
          format: "brat"
          licence: not stated
          cite: Loukachevitch et al. 2021, NEREL
