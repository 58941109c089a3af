# Fish completion for simyard, which names the candidates itself.
function __simyard_candidates
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    $words[1] --complete $words[2..] "$typed" 2>/dev/null
end
complete -c simyard -f -n 'count (__simyard_candidates) >/dev/null' -a '(__simyard_candidates)'
