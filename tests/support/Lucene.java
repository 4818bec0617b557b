import java.io.StringReader;
import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.*;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.CharsRef;

/** Takes three files: documents, queries and synonyms. Prints what each query finds, and then each mapping. */
class Lucene {
    public static void main(String[] files) throws Exception {
        var out = new java.io.PrintStream(System.out, true, "UTF-8");
        var analyzer = new StandardAnalyzer();
        var folder = new ByteBuffersDirectory();
        try (var writer = new IndexWriter(folder, new IndexWriterConfig(analyzer))) {
            for (String text : Files.readAllLines(Path.of(files[0]))) {
                writer.addDocument(List.of(new TextField("text", text, Field.Store.NO)));
            }
        }
        var searcher = new IndexSearcher(DirectoryReader.open(folder));
        for (String text : Files.readAllLines(Path.of(files[1]))) {
            Query query = new QueryParser("text", analyzer).parse(text);
            var found = Arrays.stream(searcher.search(query, 100).scoreDocs).map(hit -> hit.doc).sorted().toArray();
            out.println("{\"clauses\": " + clauses(query) + ", \"found\": " + Arrays.toString(found) + "}");
        }
        var parser = new SolrSynonymParser(true, true, analyzer) {
            @Override
            public void add(CharsRef from, CharsRef to, boolean keepsOriginal) {
                out.println((from + " => " + to).replace(SynonymMap.WORD_SEPARATOR, ' '));
            }
        };
        parser.parse(new StringReader(Files.readString(Path.of(files[2]))));
    }

    /** From Lucene 9 on, the limit is on the clauses of all levels together. */
    static int clauses(Query query) {
        if (query instanceof BoostQuery) return clauses(((BoostQuery) query).getQuery());
        if (!(query instanceof BooleanQuery)) return 1;
        return ((BooleanQuery) query).clauses().stream().mapToInt(one -> clauses(one.getQuery())).sum();
    }
}
