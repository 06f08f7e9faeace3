# Finnish, a language that the code knows nothing of. docs/add-a-language.md walks through this file.
study: finnish

languages:
  fi:
    corpus:
      - url: https://raw.githubusercontent.com/aajanki/eduskunta-vkk/d194943e80e0e4294caccc7c21669263f49032c7/vkk/train.csv.bz2
        sha256: 459dec760bc01424b09fd84d02716b8f76020f5210a88e47970deb68af1c6e28
        text: sentence
        licence: CC BY 4.0
        cite: Parliament of Finland, collected in aajanki/eduskunta-vkk
      # A table with no header: the text is its second column.
      - url: https://raw.githubusercontent.com/TurkuNLP/FinCORE/5c2a11defcf79d93e5e9889475986b2805f7264f/data/test.tsv
        sha256: a439a7eb3c726cae44bc8c24695ae994f82394cad8dc58a010c5eabea6f1dab8
        text: 2
        licence: not stated for the texts
        cite: Laippala et al. 2019, FinCORE
    treebank:
      # Two small files, to keep the example quick. The dev set is cut from them.
      train:
        - url: https://raw.githubusercontent.com/UniversalDependencies/UD_Finnish-TDT/e7ad38b96189b3f43472442703d26b8a315b6589/fi_tdt-ud-dev.conllu
          sha256: f42cfdc427116b8152ee012541c2f99d95cbc734e629c4eb5c80e20dd67edc0c
          licence: CC BY-SA 4.0
          cite: Ginter et al., UD Finnish TDT
        - url: https://raw.githubusercontent.com/UniversalDependencies/UD_Finnish-PUD/10910224b4422bd80ed34ef144e72ceaabfc75c5/fi_pud-ud-test.conllu
          sha256: a33821b600b818be9d3b0620d33ca54057605ab68845cdee3d649220dbd62e6e
          licence: CC BY-SA 4.0
          cite: Kanerva et al., UD Finnish PUD
      test:
        url: https://raw.githubusercontent.com/UniversalDependencies/UD_Finnish-TDT/e7ad38b96189b3f43472442703d26b8a315b6589/fi_tdt-ud-test.conllu
        sha256: 3317528f16ab74333dce44051971e1ed0d115c8ffa1359a20f3bddb8e63498ee
        licence: CC BY-SA 4.0
        cite: Ginter et al., UD Finnish TDT
    datasets:
      semantic:
        task: analogy
        kind: semantic
        source:
          - url: https://raw.githubusercontent.com/venekoski/FinSemEvl/46160d25fed585c69441e02c139321cb83622fd3/FinSemEvl/analogy/ANA_antonymic_adjectives.txt
            sha256: 829552bb1faa674022d3985707a21afc3cacfffeaf8f2dba5863cdd1aaeee647
            licence: GPL-2.0
            cite: Venekoski and Vankka 2017, FinSemEvl
          - url: https://raw.githubusercontent.com/venekoski/FinSemEvl/46160d25fed585c69441e02c139321cb83622fd3/FinSemEvl/analogy/ANA_capital-country.txt
            sha256: 62966327610914f8bcb56545b6139aa54810be044de11463633737fe736e96a2
            licence: GPL-2.0
            cite: Venekoski and Vankka 2017, FinSemEvl
          - url: https://raw.githubusercontent.com/venekoski/FinSemEvl/46160d25fed585c69441e02c139321cb83622fd3/FinSemEvl/analogy/ANA_cardinal-ordinal_numbers.txt
            sha256: 270083502fdd2d23993997762de3319bdf174f4ff33615d8d68bb0dae1953857
            licence: GPL-2.0
            cite: Venekoski and Vankka 2017, FinSemEvl
          - url: https://raw.githubusercontent.com/venekoski/FinSemEvl/46160d25fed585c69441e02c139321cb83622fd3/FinSemEvl/analogy/ANA_country-currency.txt
            sha256: a587599882073de6222381db8f61cba688aa77fcf4324ad6c8941452cd6a4b73
            licence: GPL-2.0
            cite: Venekoski and Vankka 2017, FinSemEvl
          - url: https://raw.githubusercontent.com/venekoski/FinSemEvl/46160d25fed585c69441e02c139321cb83622fd3/FinSemEvl/analogy/ANA_female-male.txt
            sha256: 1ad3a56e02ac7c579d630d450d9a3079f260c9d20757c2509b13cae7e9878cf6
            licence: GPL-2.0
            cite: Venekoski and Vankka 2017, FinSemEvl
          - url: https://raw.githubusercontent.com/venekoski/FinSemEvl/46160d25fed585c69441e02c139321cb83622fd3/FinSemEvl/analogy/ANA_hockeyTeam-city.txt
            sha256: a71bf736f1d485602b61c8b873e3a1485c28672ef228d6b77440670ab8628da5
            licence: GPL-2.0
            cite: Venekoski and Vankka 2017, FinSemEvl
          - url: https://raw.githubusercontent.com/venekoski/FinSemEvl/46160d25fed585c69441e02c139321cb83622fd3/FinSemEvl/analogy/ANA_orthogonal_directions.txt
            sha256: dc699dd305768bc9a00579f60aeeed3acaa251229f4e47357573f22f634b7f7a
            licence: GPL-2.0
            cite: Venekoski and Vankka 2017, FinSemEvl
      intruders:
        task: odd-one-out
        source:
          url: https://github.com/venekoski/FinSemEvl/archive/46160d25fed585c69441e02c139321cb83622fd3.tar.gz
          sha256: f25e9a17d6505da9a5cb0fff23570c0e0e3c950bee92d4cc46bedabba6b0b8b3
          members: ["*/FinSemEvl/intrusion/*.txt"]
          licence: GPL-2.0
          cite: Venekoski and Vankka 2017, FinSemEvl
      finnsim:
        task: similarity
        # A spreadsheet has turned some scores into dates.
        skip_invalid: true
        source:
          url: https://raw.githubusercontent.com/venekoski/FinSemEvl/46160d25fed585c69441e02c139321cb83622fd3/FinSemEvl/FinnSim/FinnSim_judgment_scores.csv
          sha256: b842642675238d3bba669fd231a848b11520a6052be332c866f574110111f73e
          licence: GPL-2.0
          cite: Venekoski and Vankka 2017, FinSemEvl
      topic:
        task: classification
        kind: topic
        label: category
        train:
          url: https://raw.githubusercontent.com/dadelani/sib-200/593cea88519930f776c1a4a1980b6a35b39dca57/data/annotated/fin_Latn/train.tsv
          sha256: b6951dbcb32e245299b0b1892a602f7d3f80709c04856f8db6d237ae7c63598f
          licence: Apache-2.0
          cite: Adelani et al. 2023, SIB-200
        dev:
          url: https://raw.githubusercontent.com/dadelani/sib-200/593cea88519930f776c1a4a1980b6a35b39dca57/data/annotated/fin_Latn/dev.tsv
          sha256: 551e29c4b47b945d45cd9728d538d63d5534e82e728dcd7807c9804b500cee33
          licence: Apache-2.0
          cite: Adelani et al. 2023, SIB-200
        test:
          url: https://raw.githubusercontent.com/dadelani/sib-200/593cea88519930f776c1a4a1980b6a35b39dca57/data/annotated/fin_Latn/test.tsv
          sha256: 8116581d0e24aa6e17ae7b32cc2b0bb5bd802128111a385fd69f7fcb97e7d825
          licence: Apache-2.0
          cite: Adelani et al. 2023, SIB-200
      ner:
        task: tagging
        kind: ner
        train:
          url: https://raw.githubusercontent.com/TurkuNLP/turku-ner-corpus/41856819d45580f1c4ce7100e75ea6b859fb75dc/data/conll/train.tsv
          sha256: e271a8d926126ed908ffd4ff01819aa3271dd314e80a9ec7dbd03ab669daa66f
          licence: CC BY-SA 4.0
          cite: Luoma et al. 2020, Turku NER corpus
        dev:
          url: https://raw.githubusercontent.com/TurkuNLP/turku-ner-corpus/41856819d45580f1c4ce7100e75ea6b859fb75dc/data/conll/dev.tsv
          sha256: 53c74ef4185eaa45b403c1265a199bd64a6629098769d0935fb23c60403ffc0c
          licence: CC BY-SA 4.0
          cite: Luoma et al. 2020, Turku NER corpus
        test:
          url: https://raw.githubusercontent.com/TurkuNLP/turku-ner-corpus/41856819d45580f1c4ce7100e75ea6b859fb75dc/data/conll/test.tsv
          sha256: b8940ba922bcd67809e862df611d5fb17f462d7c65d0ac60a15b09ad12bb704a
          licence: CC BY-SA 4.0
          cite: Luoma et al. 2020, Turku NER corpus
