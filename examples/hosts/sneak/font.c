#include "font.h"

/* From ' ' to '~'. Each has eight rows of five dots, and a row is one digit in base 32. */
static const char glyphs[] =
    "00000000 44444040 aaa00000 aavavaa0 4fke5u40 pp248jj0 cik8lid0 44400000 24888420 84222480 "
    "04lel400 044v4400 00000448 000v0000 00000040 11248gg0 ehjlphe0 4c4444e0 eh1248v0 u11e11u0 "
    "26aiv220 vgu11he0 egguhhe0 v1248880 ehhehhe0 ehhf11e0 00400400 00400448 248g8420 00v0v000 "
    "84212480 eh124040 ehnlnge0 ehhvhhh0 uhhuhhu0 ehggghe0 uhhhhhu0 vgguggv0 vgguggg0 ehgnhhf0 "
    "hhhvhhh0 e44444e0 11111he0 hikokih0 ggggggv0 hrllhhh0 hpljhhh0 ehhhhhe0 uhhuggg0 ehhhlid0 "
    "uhhukih0 fgge11u0 v4444440 hhhhhhe0 hhhhha40 hhhllrh0 hha4ahh0 hha44440 v1248gv0 e88888e0 "
    "gg842110 e22222e0 4ah00000 0000000v 84000000 00e1fhf0 gguhhhu0 00fgggf0 11fhhhf0 00ehvgf0 "
    "68u88880 00fhhf1e gguhhhh0 40c444e0 206222ic ggikoki0 c44444e0 00qllll0 00uhhhh0 00ehhhe0 "
    "00uhhugg 00fhhf11 00mpggg0 00fge1u0 88u88860 00hhhhf0 00hhha40 00hhlla0 00ha4ah0 00hhhf1e "
    "00v248v0 24484420 44444440 84424480 008l2000 ";

static void draw_letter(SDL_Renderer *renderer, int x, int y, int scale, char letter)
{
    const char *rows = glyphs + 9 * ((letter >= ' ' && letter <= '~' ? letter : ' ') - ' ');
    for (int row = 0; row < 8; row++) {
        int dots = rows[row] <= '9' ? rows[row] - '0' : rows[row] - 'a' + 10;
        for (int i = 0; i < 5; i++)
            if (dots & 16 >> i)
                SDL_RenderFillRect(renderer,
                                   &(SDL_Rect){x + i * scale, y + row * scale, scale, scale});
    }
}

int font_draw(SDL_Renderer *renderer, int x, int y, int scale, int columns, const char *text)
{
    int line = 0;
    for (int column = 0; *text; text++) {
        if (*text == '\n' || column == columns) {
            line++;
            column = 0;
        }
        if (renderer)
            draw_letter(renderer, x + column * LETTER_WIDTH * scale,
                        y + line * LETTER_HEIGHT * scale, scale, *text);
        column += *text != '\n';
    }
    return line + 1;
}
