import java.util.Map;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.elasticsearch.index.analysis.TokenFilterFactory;
import org.elasticsearch.index.analysis.TokenizerFactory;
import org.elasticsearch.indices.analysis.AnalysisModule.AnalysisProvider;
import org.elasticsearch.plugins.AnalysisPlugin;
import org.elasticsearch.plugins.Plugin;

/**
 * Stand-ins for the analysis of users' e-mail addresses. The minimal build lacks it, and so could
 * not create the index that stores roles, users and API keys.
 */
public class EmailAnalysis extends Plugin implements AnalysisPlugin {
    public Map<String, AnalysisProvider<TokenFilterFactory>> getTokenFilters() {
        AnalysisProvider<TokenFilterFactory> unchanged = (index, environment, name, settings) ->
            new TokenFilterFactory() {
                public String name() { return name; }
                public TokenStream create(TokenStream tokens) { return tokens; }
            };
        return Map.of("pattern_capture", unchanged, "unique", unchanged);
    }

    public Map<String, AnalysisProvider<TokenizerFactory>> getTokenizers() {
        return Map.of("uax_url_email", (index, environment, name, settings) ->
            TokenizerFactory.newFactory(name, StandardTokenizer::new));
    }
}
