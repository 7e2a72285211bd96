package triage

import (
	"strings"
	"sync"
	"unicode"

	"github.com/docent-mcp/docent/internal/search"
)

// fillers are what any complaint may say, whatever it is about.
const fillers = `
	actual actually add after again all already always anymore anything anywhere appear back bad before belong better both cannot claim clarify
	clear clearly confuse confusing correct correctly couldn cover current currently describe detail doc docs documentation documented e.g each either else
	etc even ever every exist expect explain explanation find fix follow found get give given go got guide hard help however i.e inaccurate incorrect info
	information instead issue know lack like list longer look make many may mean mention miss mistake more most much must need neither never no nor not note
	nothing now nowhere obsolete one only other out outdated over page please problem provide read real really right said same say section see seem shouldn
	show shown since somewhere stale state still suggest sure tell text thank thing think through told topic tried try tutorial unclear under understand
	undocumented until up update use used using want way well without work would wouldn write written wrong yet
	aber auf aus das dem den der die ein eine einen es falsch fehlt für ist kein keine mit nicht oder seite sich sind steht und von wie wird zu dokumentation
	con de del el en está falta incorrecto la las los para pero por página que se un una documentación
	au avec ce dans des du est et il le les mais manque ne pas pour sur une não os uma em
	в во для документация и из как на не неверно неверный нет но о ошибка по с страница указан устарел что это а
	文档 页面 错误 不对 没有 缺少 说明 应该 这个 如何 实际 文檔 頁面 錯誤 間違 記載 説明 ドキュメント ページ 문서 페이지 잘못 니다 습니 입니 합니 없습 있습`

// weakWords are the sorts of thing that docs have. They tell little without a word for which one.
const weakWords = `
	api argument block break broken call change code command config configuration configure default deprecated error example fail field file flag
	function instruction key line link method name new number old option output parameter reference release remove rename replace require return run
	sample set setting setup snippet step support table typo user value variable version 404`

var commonWords = sync.OnceValue(func() map[string]float32 {
	worths := map[string]float32{}
	for _, list := range []struct {
		words string
		worth float32
	}{{weakWords, weakWord}, {fillers, filler}} {
		for _, locale := range []string{"en", "ru"} {
			for t := range search.NewAnalyzer(search.LanguageOf(locale)).Terms(list.words) {
				if !t.Part {
					worths[t.Key], worths[t.Words[0]] = list.worth, list.worth
				}
			}
		}
	}
	return worths
})

func worthOf(t search.Term) float32 {
	worth, common := commonWords()[t.Key]
	if !common && len(t.Words) == 1 {
		worth, common = commonWords()[t.Words[0]]
	}
	switch {
	case common:
		return worth
	case t.Pair && strings.ContainsFunc(t.Key, isParticle):
		return filler
	case t.Pair:
		return namePart // a word makes several pairs
	}
	return plainWord
}

// isParticle accepts the characters that are grammar in Japanese and Chinese.
func isParticle(r rune) bool {
	return unicode.Is(unicode.Hiragana, r) || strings.ContainsRune("的了是在和", r)
}
