package kseq.core;

import static java.util.stream.Collectors.toList;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Forced translations of whole words and phrases; the longest match wins.
 *
 * <p>A term in lower case matches any case, and passes its capitals on to a translation in lower
 * case. A term with a capital matches only as written, so "Apple" leaves "apple" alone.
 */
public final class Glossary {
  private static final int LONGEST_TERM = 200; // code points

  /** A point in the tree of case-folded tokens, with the translation of each spelling of it. */
  private static final class Node {
    final Map<String, Node> children = new HashMap<>();
    final Map<String, String> translations = new LinkedHashMap<>();
  }

  private final Node root = new Node();

  /**
   * Takes each term with its translation.
   *
   * @throws IllegalArgumentException for an empty side, a term of over 200 characters, or two
   *     translations of one term
   */
  public Glossary(Map<String, String> terms) {
    terms.forEach(this::add);
  }

  void find(String text, Masker.Found found) {
    List<String> tokens = Rules.findAll("term_token", text);
    List<String> spellings = tokens.stream().map(Glossary::spelling).collect(toList());
    for (int index = 0, offset = 0; index < tokens.size(); ) {
      int following = index + 1;
      String translation = "";
      Node node = root;
      for (int last = index; last < tokens.size(); last++) {
        node = node.children.get(fold(spellings.get(last)));
        if (node == null) {
          break;
        }
        String chosen = choose(node, String.join("", spellings.subList(index, last + 1)));
        if (!chosen.isEmpty()) {
          following = last + 1;
          translation = chosen;
        }
      }
      int start = offset;
      while (index < following) {
        offset += tokens.get(index++).length();
      }
      if (!translation.isEmpty()) {
        found.span(start, offset, new Span(Span.Kind.TERM, translation));
      }
    }
  }

  private void add(String givenTerm, String givenTranslation) {
    String term = Text.normalize(Objects.toString(givenTerm, ""));
    String translation = Text.normalize(Objects.toString(givenTranslation, ""));
    String entry = "The glossary translates \"" + Text.clip(term, 60) + "\" ";
    require(!term.isEmpty() && !translation.isEmpty(), entry + "with an empty side.");
    require(
        Text.codePoints(term) <= LONGEST_TERM,
        entry + "which is over the limit of " + LONGEST_TERM + " characters.");
    String both = term + " " + translation;
    require(Text.withoutLoneSurrogates(both).equals(both), entry + "with a lone surrogate.");

    Node node = root;
    StringBuilder spelled = new StringBuilder();
    for (String token : Rules.findAll("term_token", Text.respell(term, Rules.SPELLINGS))) {
      node = node.children.computeIfAbsent(fold(spelling(token)), absent -> new Node());
      spelled.append(spelling(token));
    }
    String known = node.translations.computeIfAbsent(spelled.toString(), absent -> translation);
    require(
        known.equals(translation),
        entry + "as both \"" + known + "\" and \"" + translation + "\". Keep one.");
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }

  private static String fold(String spelling) {
    return LetterCase.lower(LetterCase.upper(spelling)); // by way of capitals, ß meets ss
  }

  private static String spelling(String token) {
    // Clipped, because NFC takes quadratic time on a long run of accents.
    String spelling = Text.normalize(Text.clip(token, 4 * LONGEST_TERM)).replace('’', '\'');
    return spelling.isEmpty() ? " " : spelling;
  }

  /** The translation for this spelling of a node's term, or the empty string. */
  private static String choose(Node node, String spelling) {
    if (node.translations.containsKey(spelling)) {
      return node.translations.get(spelling);
    }
    String translation =
        node.translations.keySet().stream()
            .filter(LetterCase::isLower)
            .findFirst()
            .map(node.translations::get)
            .orElse("");
    if (!LetterCase.isLower(translation) || LetterCase.isLower(spelling)) {
      return translation;
    }
    if (spelling.equals(LetterCase.upper(spelling)) && Text.codePoints(spelling) > 1) {
      return LetterCase.upper(translation);
    }
    boolean capital = !LetterCase.isLower(Text.clip(spelling, 1));
    return capital ? LetterCase.capitalize(translation) : translation;
  }
}
