// Prints a Morfologik dictionary as `form TAB lemma TAB tags`: the one in the file that is named, or else the Polish one.

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import morfologik.stemming.Dictionary;
import morfologik.stemming.DictionaryLookup;
import morfologik.stemming.WordData;
import morfologik.stemming.polish.PolishStemmer;

class Dump {
    public static void main(String[] arguments) throws IOException {
        Iterable<WordData> words =
            arguments.length == 0 ? new PolishStemmer() : new DictionaryLookup(Dictionary.read(Path.of(arguments[0])));
        try (var out = new PrintStream(new BufferedOutputStream(System.out), false, StandardCharsets.UTF_8)) {
            for (WordData word : words) {
                out.println(word.getWord() + "\t" + word.getStem() + "\t" + word.getTag());
            }
        }
    }
}
