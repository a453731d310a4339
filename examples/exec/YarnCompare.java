import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Answers yarn.compare for schedkern, and declines the rest. It needs Java 17.
 *
 * <pre>schedkern check --exec 'java examples/exec/YarnCompare.java'</pre>
 */
public class YarnCompare {
    record App(long used, long pending, long start, long cluster, long seq) {
        static App of(Json app) {
            return new App(app.number("used"), app.number("pending"), app.number("start"),
                    app.number("cluster"), app.number("seq"));
        }

        double share(boolean sizeBased) {
            return sizeBased && used != 0 ? used / (StrictMath.log1p(used + pending) / StrictMath.log(2)) : used;
        }
    }

    static Comparator<App> fairOrder(boolean sizeBased) {
        return Comparator.<App>comparingDouble(app -> app.share(sizeBased))
                .thenComparingLong(App::start)
                .thenComparing(app -> app.used() + app.pending() == 0)
                .thenComparingLong(App::cluster)
                .thenComparingLong(App::seq);
    }

    static String answer(String kernel, Json in) {
        if (!kernel.equals("\"yarn.compare\"")) {
            return "{\"error\":\"unsupported\"}";
        }
        App a = App.of(in.get("a")), b = App.of(in.get("b"));
        for (App app : List.of(a, b)) {
            if ((app.used() | app.pending() | (app.used() + app.pending())) < 0 || app.seq() != (app.seq() & Integer.MAX_VALUE)) {
                return "{\"error\":\"out_of_range\"}";
            }
        }
        boolean sizeBased = in.get("size_based_weight").token().equals("true");
        return "{\"order\":" + Integer.signum(fairOrder(sizeBased).compare(a, b)) + "}";
    }

    public static void main(String[] args) throws IOException {
        var lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = lines.readLine()) != null; ) {
            Json request = Json.parse(line);
            String kernel = request.get("kernel").token(), id = request.get("id").token();
            System.out.println("{\"kernel\":" + kernel + ",\"id\":" + id + ",\"out\":" + answer(kernel, request.get("in")) + "}");
            System.out.flush();
        }
    }

    /** Just enough JSON to need no library. A scalar is kept as its source text. */
    record Json(String token, Map<String, Json> members, List<Json> items) {
        static final Json ABSENT = new Json("0", Map.of(), List.of());
        static final Pattern TOKEN = Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|[\\[\\]{}]|[^\\s,:\\[\\]{}]+");

        static Json parse(String text) {
            return next(TOKEN.matcher(text));
        }

        /** Reads one value, or returns null at the end of a list or an object. */
        static Json next(Matcher tokens) {
            if (!tokens.find() || tokens.group().equals("]") || tokens.group().equals("}")) {
                return null;
            }
            Json value = new Json(tokens.group(), new HashMap<>(), new ArrayList<>());
            for (Json item; value.token.equals("[") && (item = next(tokens)) != null; ) {
                value.items.add(item);
            }
            for (Json key; value.token.equals("{") && (key = next(tokens)) != null; ) {
                value.members.put(key.token, next(tokens));
            }
            return value;
        }

        Json get(String key) {
            return members.getOrDefault('"' + key + '"', ABSENT);
        }

        long number(String key) {
            return Long.parseLong(get(key).token);
        }
    }
}
