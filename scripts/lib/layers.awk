# Reads C files under src/, and reports each include that goes against the order of the folders.

BEGIN {
    count = split("include base search formats core acts space jobs persist inspect bind api serve cli", order)
    for (i = 1; i <= count; i++)
        rank[order[i]] = i
    rank["wits"] = rank["include"]
}

function report(problem) {
    print FILENAME ":" FNR ": " problem
    failed = 1
}

FNR == 1 {
    split(FILENAME, parts, "/")
    folder = parts[2]
    if (!(folder in rank))
        report("src/" folder " has no place in scripts/lib/layers.awk")
}

/^[ \t]*#[ \t]*include/ && (folder in rank) && match($0, /["<][^">]+/) {
    header = substr($0, RSTART + 1, RLENGTH - 1)
    quoted = substr($0, RSTART, 1) == "\""
    split(header, parts, "/")
    if (header ~ /^(lua[^\/]*\/)?(lua|lauxlib|lualib|luaconf)\.h$/) {
        if (folder != "bind" && folder != "cli")
            report("only src/bind and src/cli include Lua's headers")
    } else if (header ~ /\.\./ || (quoted && !(parts[1] in rank))) {
        report("write the path of " header " from src/")
    } else if ((parts[1] in rank) && rank[parts[1]] > rank[folder]) {
        report("src/" folder " may not include " header)
    }
}

END { exit failed }
